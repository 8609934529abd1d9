"""Which step of the run each claim is, and who is to blame where it fails."""
