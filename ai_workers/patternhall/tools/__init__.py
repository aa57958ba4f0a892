"""Tools that judge from outside: soak, arena, certify and verify."""
