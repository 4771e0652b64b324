"""The toolchain, and sampling with it."""
