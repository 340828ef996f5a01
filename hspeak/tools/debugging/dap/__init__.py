"""The debugger, for editors that speak the Debug Adapter Protocol."""
