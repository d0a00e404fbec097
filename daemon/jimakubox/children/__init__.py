"""Child processes, for the parts whose libraries or devices can hang or abort."""
