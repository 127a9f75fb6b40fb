"""Typed records that the writers and the readers of logs share."""
