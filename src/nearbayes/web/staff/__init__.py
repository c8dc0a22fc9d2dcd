"""The pages of a class's instructor and assistants."""
