import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # `python -m` put the current folder there, and that may be a stranger's checkout.

    from ratchets.cli import run

    run()
