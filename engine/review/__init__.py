"""Looking back and ahead: filters, exports, statistics and charts."""
