from threading import Barrier, get_ident

from fontmill.pairing.threads import MAX_FACES, map_in_threads


def test_parts_run_side_by_side_and_keep_their_order():
    both_running = Barrier(2, timeout=10)

    def part(name):
        both_running.wait()
        return name.upper()

    assert map_in_threads(part, "abcd", MAX_FACES) == ["A", "B", "C", "D"]


def test_the_parts_of_a_large_catalogue_take_turns():
    assert map_in_threads(lambda _: get_ident(), "ab", MAX_FACES + 1) == [get_ident()] * 2
