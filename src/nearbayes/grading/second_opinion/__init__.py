"""Confirms a pass from outside, since tests that run beside homework can be deceived.

Another worker, which has no tests, is asked the calls that the tests made of the solution, and new
calls like them. Its answers are judged in the grader. Where nothing can be decided, the tests are
believed. `answers` and `audit` run inside workers.
"""
