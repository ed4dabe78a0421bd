"""Every environment as verifiers sees it. Importing any module here imports verifiers."""
