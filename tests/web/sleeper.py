"""Jobs for a test of the workers."""

import os
import time


def warm_up():
    pass


def sleep(seconds):
    time.sleep(seconds)
    return os.getpid()
