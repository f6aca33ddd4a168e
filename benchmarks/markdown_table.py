"""Print Markdown tables a row at a time, so that a long run shows its progress."""


def print_title(title):
    """Print the title of a table's section in the docs."""
    print(f"\n## {title}\n")


def print_header(*columns):
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*values):
    print("|", " | ".join(map(str, values)), "|", flush=True)
