"""Atomic writes, temporary directories, hashes, the cache and manifests. Nothing here depends on campaigns."""
