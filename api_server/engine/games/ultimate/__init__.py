"""Ultimate: nine small boards in one."""
