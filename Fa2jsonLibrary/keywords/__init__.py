"""The keywords, one topic a file. Each makes a step of its arguments, and has it taken."""
