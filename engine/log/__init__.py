"""Entries as a seat reads them: filters, exports, statistics and charts."""
