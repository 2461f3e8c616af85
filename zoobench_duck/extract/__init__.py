"""Fetch a session's tables as the plain values that results/ stores and output/ formats."""
