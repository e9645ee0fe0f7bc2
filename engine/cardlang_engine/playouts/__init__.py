"""Plays a game to its end without ever pausing, many times faster than by steps.

When the driver lends its players as well as its luck, nothing has to stop. So whole turns are written as plain
Python functions, with their verbs in line. Whatever is rare, or is listened to just now, is handed to the steps in
`runtime`, which remain the definition of play. The course of a game is the same either way.
"""
