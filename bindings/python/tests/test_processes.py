"""Threads, fork, exit, and the command."""

import copy
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tokload
from tokload import Tokenizer

LONG = "High water is at six, and the ferry leaves at 7. " * 10000
COMMAND = [sys.executable, "-m", "tokload"]


def run_python(code: str, *arguments: object) -> str:
    call = [sys.executable, "-W", "ignore", "-c", textwrap.dedent(code), *map(str, arguments)]
    done = subprocess.run(call, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_import_brings_nothing_else() -> None:
    added = run_python("""
        import sys
        before = set(sys.modules)
        import tokload
        print(*set(sys.modules) - before)
    """)
    assert {name.split(".")[0] for name in added.split()} <= {"tokload", "atexit", "__future__"}


def test_only_the_arrays_need_numpy(example: Path) -> None:
    code = """
        import sys, tokload
        sys.modules["numpy"] = None
        tokenizer = tokload.Tokenizer.load(sys.argv[1])
        print(tokenizer.decode(tokenizer.encode_batch(["Hello"])[0]))
        try:
            tokenizer.encode_flat(["Hello"])
        except ImportError as error:
            print(error.name)
    """
    assert run_python(code, example).split() == ["<|bos|>Hello", "numpy"]


def test_a_long_call_lets_other_threads_run(tokenizer: Tokenizer) -> None:
    go, ran = threading.Event(), threading.Event()

    def run() -> None:
        go.wait()
        ran.set()

    other = threading.Thread(target=run)
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So that only a call can hand the GIL over.
    try:
        go.set()
        assert any(tokenizer.count(LONG) and ran.is_set() for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_a_tokenizer_and_a_pool(tokenizer: Tokenizer) -> None:
    expected = [tokenizer.encode(LONG)] * 2
    with ThreadPoolExecutor(4) as threads:
        calls = [threads.submit(tokenizer.encode_batch, [LONG] * 2, threads=n) for n in range(4)]
        assert all(call.result() == expected for call in calls)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_fork_while_another_thread_is_in_a_call() -> None:
    """The first decode builds a table under a lock, which takes long for a large vocabulary."""
    code = """
        import os, signal, threading, time, tokload
        words = ["[UNK]", "[CLS]", "[SEP]", *(f"w{n}" for n in range(200000))]
        tokenizer = tokload.Tokenizer.load({"vocab.txt": "\\n".join(words)})
        text, ids = " ".join(words[3:]), list(range(3, len(words)))
        assert tokenizer.encode(text, threads=0, add_special=False) == ids
        threading.Thread(target=tokenizer.decode, args=[ids[:2048]]).start()
        time.sleep(0.001)
        if os.fork() == 0:
            signal.alarm(30)
            again = tokenizer.encode(tokenizer.decode(ids), threads=0, add_special=False)
            os._exit(again != ids)
        print(os.wait()[1])
    """
    assert run_python(code) == "0\n"


@pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs two cores on Linux"
)
def test_the_child_of_a_fork_counts_its_own_cores(example: Path) -> None:
    code = """
        import os, sys, tokload
        tokenizer, texts = tokload.Tokenizer.load(sys.argv[1]), ["High water. " * 3000] * 64
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, cores[:1])
        tokenizer.encode_batch(texts, threads=0)
        if os.fork() == 0:
            os.sched_setaffinity(0, cores[:2])
            tokenizer.encode_batch(texts, threads=0)
            os._exit(len(os.listdir("/proc/self/task")))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert run_python(code, example) == "2\n"


def test_exit_while_a_daemon_thread_is_in_a_call(example: Path) -> None:
    code = """
        import sys, threading, time, tokload
        tokenizer = tokload.Tokenizer.load(sys.argv[1])
        def work():
            while True:
                tokenizer.count("High water. " * 200, threads=0)
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.2)
        sys.slow = Slow()
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.05)
        print("done")
    """
    assert run_python(code, example) == "done\n"


def test_pickles_and_copies(tokenizer: Tokenizer, example: Path) -> None:
    assert copy.copy(tokenizer) is copy.deepcopy(tokenizer) is tokenizer
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(tokenizer.encode, ["Hello"]) == [tokenizer.encode("Hello")]
    # datasets keys its cache by a pickle, so use must not change it.
    tokenizer.decode(tokenizer.encode_full(LONG).ids)
    assert pickle.dumps(tokenizer) == pickle.dumps(Tokenizer.load(example))


def test_command(example: Path) -> None:
    def run(*words: object) -> tuple[int, str]:
        done = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    assert run("encode", example, "Hello, world!") == (0, "800 524 11 507 0\n")
    assert run("--version") == (0, f"tokload {tokload.__version__}\n")
    assert run("encode", "/no/such/file", "a")[0] == 1
    assert run("no-such-verb")[0] == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_the_command_stops_at_ctrl_c(example: Path) -> None:
    with subprocess.Popen(
        [*COMMAND, "encode", str(example), "--jsonl"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # As in a terminal.
    ) as command:
        assert command.stdin and command.stdout
        os.write(command.stdin.fileno(), b'"Hello"\n')
        assert command.stdout.readline().startswith(b"[800")
        command.send_signal(signal.SIGINT)
        assert command.wait(30) == -signal.SIGINT
