"""The course, and the test that proves a pupil unbeatable."""
