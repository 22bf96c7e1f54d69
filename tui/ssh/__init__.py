"""Hosting a table over SSH. Only `serve` imports asyncssh."""

import warnings

# asyncssh names ciphers that cryptography has deprecated. Nobody at the table can act on that.
warnings.filterwarnings("ignore", module=r"asyncssh\.")
