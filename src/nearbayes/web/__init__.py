"""The web app: server-rendered pages over the engine that the terminal uses."""
