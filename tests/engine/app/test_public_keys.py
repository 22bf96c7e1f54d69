import shutil
import subprocess
from pathlib import Path

import asyncssh
import pytest

from engine.app.public_keys import read_public_key
from engine.base.errors import Refusal
from tests.support import PATIENCE

KEY = asyncssh.generate_private_key("ecdsa-sha2-nistp256")
LINE = KEY.export_public_key().decode().strip()
FIRST, *BODY, LAST = KEY.export_public_key("rfc4716").decode().splitlines()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "headers", [[], ['Comment: "Zoë: laptop"'], ["Subject: mira", "Comment: goes on \\", "AAAA \\", "and on"]]
)
def test_rfc_4716_files_are_read_with_any_headers_and_line_ends(headers, end):
    Path("key.pub").write_bytes(end.join([FIRST, *headers, *BODY, LAST, ""]).encode())
    assert read_public_key("key.pub") == LINE


@pytest.mark.parametrize("lines", [[FIRST, *BODY], [FIRST, *BODY[:-1], LAST], [FIRST, LAST]])
def test_one_that_is_cut_short_is_refused(lines):
    with pytest.raises(Refusal, match="not an OpenSSH public key"):
        read_public_key("\n".join(lines))


@pytest.mark.skipif(not shutil.which("puttygen"), reason="PuTTYgen is not installed")
def test_what_puttygen_saves():
    subprocess.run(
        ["puttygen", "-t", "ed25519", "-o", "key.ppk", "--new-passphrase", "/dev/null"],
        check=True,
        timeout=PATIENCE,
    )
    subprocess.run(["puttygen", "key.ppk", "-O", "public", "-o", "key.pub"], check=True, timeout=PATIENCE)
    openssh = subprocess.check_output(["puttygen", "key.ppk", "-L"], text=True, timeout=PATIENCE)
    assert read_public_key("key.pub").split() == openssh.split()[:2]
    with pytest.raises(Refusal, match="private key"):
        read_public_key("key.ppk")
