"""Fits a LoRA adapter to one of Burnish's exports. `burnish train` starts it."""
