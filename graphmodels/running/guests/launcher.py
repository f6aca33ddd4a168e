"""Give up rights, then become another program. The program and its children never get them back.

    python launcher.py RULESET OPTIONS COMMAND...

RULESET is the file descriptor of a Landlock ruleset, or -1 for none. OPTIONS is a comma-separated
list of "isolate" (see `isolate`) and "large-stack". They work only on Linux.
"""

from __future__ import annotations

import ctypes
import errno
import os
import resource
import signal
import struct
import sys

#: What judges give.
STACK_BYTES = 256 << 20
#: The exit status that a shell gives for a command that it cannot start.
CANNOT_START = 127

# From prctl(2) and capset(2).
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38
CAPABILITY_VERSION = 0x20080522

# From landlock(7).
LANDLOCK_CREATE_RULESET = 444
LANDLOCK_ADD_RULE = 445
LANDLOCK_RESTRICT_SELF = 446
PATH_BENEATH = 1
MOVE_FILES = 1 << 13
SCOPE_ABSTRACT_SOCKETS = 1
SCOPE_SIGNALS = 2

# From seccomp(2). A filter is a small program that decides about each system call.
SECCOMP_MODE_FILTER = 2
# Its operations:
LOAD = 0x20
JUMP_IF_EQUAL = 0x15
JUMP_IF_AT_LEAST = 0x35
RETURN = 0x06
# What it can load:
CALL_NUMBER_OFFSET = 0
ARCHITECTURE_OFFSET = 4
# What it can return:
ALLOW = 0x7FFF0000
SKIP = 0x50000  # the call is not made, and returns the error number 0, which is success
REFUSE = SKIP | errno.EACCES

#: For each processor that a sandbox works on, its number in the kernel.
ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
#: The numbers from here on belong to x32, a 32-bit interface of x86-64.
FIRST_X32_CALL = 0x40000000

#: The calls that a sandbox refuses. The rings of io_uring can open a socket too. Landlock's own
#: rule for TCP is not enough: it covers neither MPTCP nor a socket that listens without a bind.
SOCKET_CALLS = {
    "x86_64": {"socket": 41, "io_uring_setup": 425},
    "aarch64": {"socket": 198, "io_uring_setup": 425},
}
#: The calls that change a file's mode, owner, times or attributes. Landlock has no rule for them.
#: They are skipped and not refused, since copying a file within the scratch folder makes them too.
METADATA_CALLS = {
    "x86_64": {
        "chmod": 90,
        "fchmod": 91,
        "chown": 92,
        "fchown": 93,
        "lchown": 94,
        "utime": 132,
        "setxattr": 188,
        "lsetxattr": 189,
        "fsetxattr": 190,
        "removexattr": 197,
        "lremovexattr": 198,
        "fremovexattr": 199,
        "utimes": 235,
        "fchownat": 260,
        "futimesat": 261,
        "fchmodat": 268,
        "utimensat": 280,
    },
    "aarch64": {
        "setxattr": 5,
        "lsetxattr": 6,
        "fsetxattr": 7,
        "removexattr": 14,
        "lremovexattr": 15,
        "fremovexattr": 16,
        "fchmod": 52,
        "fchmodat": 53,
        "fchownat": 54,
        "fchown": 55,
        "utimensat": 88,
    },
}
#: These have the same number on all processors.
NEWER_METADATA_CALLS = {
    "fchmodat2": 452,
    "setxattrat": 463,
    "removexattrat": 466,
    "file_setattr": 469,
}

libc = ctypes.CDLL(None, use_errno=True)


def main(ruleset: str, options: str, *command: str) -> None:
    set_soft_limit(resource.RLIMIT_CORE, 0)
    if "large-stack" in options:
        # This must be done now, since a stack's room is set aside as a program starts.
        set_soft_limit(resource.RLIMIT_STACK, STACK_BYTES)
    if int(ruleset) >= 0:
        enforce(int(ruleset))
    if "isolate" in options:
        isolate()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited
    os.execv(command[0], command)


def set_soft_limit(which: int, value: int) -> None:
    """Lower or raise a soft limit, as far as the hard one, if the system agrees."""
    _, hard_limit = resource.getrlimit(which)
    if hard_limit != resource.RLIM_INFINITY:
        value = min(value, hard_limit)
    try:  # noqa: SIM105 (importing contextlib would slow every start)
        resource.setrlimit(which, (value, hard_limit))
    except (ValueError, OSError):
        pass


def enforce(ruleset: int) -> None:
    """Put this process under a Landlock ruleset for good, and close the ruleset's descriptor."""
    # Landlock and seccomp accept an ordinary user's process only if it can gain no more rights.
    call_libc("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    call_libc("syscall", LANDLOCK_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def isolate() -> None:
    """Give up signals to others, root's powers, sockets, and changes to files' metadata."""
    restrict_signals_and_abstract_sockets()
    drop_capabilities()
    install_system_call_filter()


def restrict_signals_and_abstract_sockets() -> None:
    """Let signals and abstract sockets reach only this process and its descendants."""
    file_rights = MOVE_FILES
    network_rights = 0
    scopes = SCOPE_SIGNALS | SCOPE_ABSTRACT_SOCKETS
    attributes = struct.pack("QQQ", file_rights, network_rights, scopes)
    ruleset = call_libc("syscall", LANDLOCK_CREATE_RULESET, attributes, len(attributes), 0)

    # Any ruleset forbids moving a file to another folder, unless it has a rule that allows it.
    root = os.open("/", os.O_PATH)
    move_anywhere = struct.pack("=Qi", MOVE_FILES, root)
    call_libc("syscall", LANDLOCK_ADD_RULE, ruleset, PATH_BENEATH, move_anywhere, 0)
    os.close(root)

    enforce(ruleset)


def drop_capabilities() -> None:
    this_process = 0
    header = struct.pack("Ii", CAPABILITY_VERSION, this_process)
    # There are three sets (effective, permitted and inheritable), each of two words.
    no_capabilities = struct.pack("6I", 0, 0, 0, 0, 0, 0)
    call_libc("capset", header, no_capabilities)


def install_system_call_filter() -> None:
    instructions = system_call_filter(os.uname().machine)
    code = ctypes.create_string_buffer(b"".join(instructions))
    program = struct.pack("HP", len(instructions), ctypes.addressof(code))
    call_libc("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program, 0, 0)


def system_call_filter(machine: str) -> list[bytes]:
    """Return the instructions of a seccomp filter that stops the socket and metadata calls."""
    # The 32-bit calls of a 64-bit processor have other numbers, so all of them are refused.
    program = [
        instruction(LOAD, ARCHITECTURE_OFFSET),
        instruction(JUMP_IF_EQUAL, ARCHITECTURES[machine], skip_if_true=1),
        instruction(RETURN, REFUSE),
        instruction(LOAD, CALL_NUMBER_OFFSET),
        instruction(JUMP_IF_AT_LEAST, FIRST_X32_CALL, skip_if_false=1),
        instruction(RETURN, REFUSE),
    ]
    for number in SOCKET_CALLS[machine].values():
        program += rule_for_call(number, REFUSE)
    for number in (*METADATA_CALLS[machine].values(), *NEWER_METADATA_CALLS.values()):
        program += rule_for_call(number, SKIP)
    program.append(instruction(RETURN, ALLOW))
    return program


def rule_for_call(number: int, action: int) -> list[bytes]:
    """Return the instructions for "if the call has this number, return this action"."""
    return [instruction(JUMP_IF_EQUAL, number, skip_if_false=1), instruction(RETURN, action)]


def instruction(
    operation: int, value: int, *, skip_if_true: int = 0, skip_if_false: int = 0
) -> bytes:
    """Encode one instruction of a filter. A jump says how many instructions to skip."""
    return struct.pack("HBBI", operation, skip_if_true, skip_if_false, value)


def call_libc(function: str, *arguments: int | bytes | None) -> int:
    """Call a function of the C library, and raise OSError if it fails."""
    c_arguments = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(libc, function)(*c_arguments)
    if result < 0:
        error_number = ctypes.get_errno()
        raise OSError(error_number, f"{function}: {os.strerror(error_number)}")
    return result


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except OSError as error:
        print(error, file=sys.stderr)
        sys.exit(CANNOT_START)
