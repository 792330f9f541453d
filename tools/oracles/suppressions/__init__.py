"""Asks the real tools how far each spelling of a suppression silences, and compares that with ratchet's sites."""
