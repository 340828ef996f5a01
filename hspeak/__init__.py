"""A HamsterSpeak compiler and multitasking script scheduler.

The command line is the public interface; the modules are not.
"""

__version__ = "0.1.0"

__all__ = ["__version__"]
