"""Shows a Sitting in a desktop window. Only `open_window` may be imported without Tk."""

from contextlib import closing

import click

from tictactoe_tools.sitting import Setup

NO_TK = (
    "The window needs Tk, which this Python lacks. Install it with `sudo apt install python3-tk` "
    "on Debian or Ubuntu, `sudo dnf install python3-tkinter` on Fedora, or "
    "`brew install python-tk` on a Mac. Or play in the terminal: tictactoe play"
)
NO_DISPLAY = (
    "The window needs a display, and none could be opened. Run it on a desktop, connect with "
    "`ssh -X`, or install xvfb and use `xvfb-run`. Or play in the terminal: tictactoe play"
)


def open_window(setup: Setup) -> None:
    try:
        import tkinter
    except ImportError:
        raise click.ClickException(NO_TK) from None
    from tictactoe_tools.window.game import GameWindow

    try:
        root = tkinter.Tk(className="tictactoe")
    except tkinter.TclError:
        raise click.ClickException(NO_DISPLAY) from None
    with closing(GameWindow(root, setup)):
        root.mainloop()
