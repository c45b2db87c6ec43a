"""No order of calls, deletions or threads crashes the process."""

import os
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import FLAT, HALVES, SQUARE, Case, scene_of

ROUNDS = int(os.environ.get("GLPICK_TEST_ROUNDS", "1"))


class RandomCalls(Case):
    def check(self, thread_count, count):
        for seed in range(ROUNDS):
            with self.subTest(seed=seed):
                never = self.run_python(
                    f"import random_calls; random_calls.main({seed}, {thread_count}, {count})")
                self.assertEqual(never, "[]")

    def test_on_one_thread(self):
        self.check(1, 3000)

    def test_on_four_threads(self):
        self.check(4, 1000)

    def test_a_query_sees_an_edit_whole_or_not_at_all(self):
        scene = scene_of(SQUARE, HALVES)

        def work(step):
            scene.objects[0].move(SQUARE + (0, 0, step))
            depths = scene.render(FLAT, "depth").depth[[20, 80], [20, 80]]
            return depths, scene.pick_many(FLAT, [(20, 20), (80, 80)]).depth

        with ThreadPoolExecutor(4) as pool:
            for results in pool.map(work, range(60)):
                for first, second in results:
                    self.assertAlmostEqual(first, second, 4)
                    self.assertAlmostEqual(first, round(first), 4)


if __name__ == "__main__":
    unittest.main()
