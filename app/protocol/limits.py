"""Limits that the page and scripts rely on, and that are therefore the same on every server."""

MEGABYTE = 2**20

MAX_COMMAND_BYTES = 4 * MEGABYTE
MAX_CELLS_PER_COMMAND = 100_000
MAX_DIGITS = 100
MAX_FILL_CELLS = 4096 * 4096
MAX_RATE = 60 * 2**40
MAX_TITLE = 100
MAX_NAME = 24
MAX_ID = 64
MAX_KEYS, MAX_KEY_HOLDERS = 2000, 100  # that are kept for one browser; and browsers for one key
MAX_PUPILS, MAX_PUPIL_NAME, MAX_TOKEN = 250, 60, 200
MAX_HANDOUTS, MAX_HANDOUT_BYTES = 120, 4 * MEGABYTE
MAX_STEPS, MAX_LESSON_BYTES = 100, 4 * MEGABYTE
MAX_INSTRUCTIONS, MAX_NOTES, MAX_HINTS = 2000, 5000, 5
MAX_ANSWER, MAX_COMMENT = 1000, 500  # characters
MAX_ANSWERS = 1000  # from one pupil to one handout
MAX_LAMP = 100  # cells a side
MAX_GIVEN_CELLS, MAX_CHECKED_CELLS, CHECK_SECONDS = 2000, 20_000, 8
MAX_WRONG_CODES, GUESSING_MINUTES = 250, 5  # from one address
RECONNECTING_MINUTES, PUPIL_IDLE_SECONDS = 15, 120
MAX_WINDOW_TILES = 4096
MAX_PICTURE_SIDE = 2048
MAX_GIF_SIDE = 800
# How long an HTTP request waits for a board to catch up with its log, or a job for its turns.
MAX_WAIT_SECONDS = 60
MAX_POST_BYTES = 1_000_000
MAX_CHOICES = 100
MAX_COMMENTS = 300_000  # characters, as typed. A file may bring more.
MAX_TRIAL_SIDE, MAX_TRIAL_FRAMES, MAX_TRIAL_STRIDE = 256, 100, 16
MAX_ROUND_SOUPS, MAX_SOUP_NUMBER, MAX_APGCODE = 100_000, 10**14, 4000
# For a preview, and for advancing a part of a board, which holds up the whole of it.
TRIAL_SECONDS = 2
NEXT_LINE_SECONDS = 5  # of one search for where a computer's line ends
# Characters of a link's query. What a socket adds still fits the 8 KB line that most proxies allow.
MAX_LINK = 8000
MAX_LINKED_CELLS = 100_000
