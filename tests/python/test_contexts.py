"""Our own context, a program's, and none. Each test is a process of its own."""

import ctypes.util
import os
import textwrap
import unittest

from support import Case
from xvfb import start_xvfb

SCENE = """
    scene = scene_of(SQUARE, HALVES)
    def answers(**options):
        return (scene.pick(FLAT, 80, 80, engine="color", **options).primitive,
                scene.render(FLAT, **options).primitive[20, 20])
    """
MODERNGL = """
    import moderngl, sys
    GLSL = "#version 330\\n"
    def create():
        backend = {"backend": "egl"} if sys.argv[1] == "egl" else {}
        return moderngl.create_context(standalone=True, require=330, **backend)
    """


def setUpModule():
    global WITH_DISPLAY
    WITH_DISPLAY = {**os.environ, "DISPLAY": start_xvfb()}


class Contexts(Case):
    def run_program(self, *parts, argument="", env=None):
        return self.run_python("\n".join(map(textwrap.dedent, (SCENE, *parts))), argument, env=env)

    def test_a_moderngl_program_draws_on_undisturbed(self):
        for system in "egl", "glx":
            self.run_program(MODERNGL, """
                gl = create()
                target = gl.simple_framebuffer((4, 4))
                target.use()
                program = gl.program(
                    vertex_shader=GLSL + "in vec2 p; void main() { gl_Position = vec4(p, 0, 1); }",
                    fragment_shader=GLSL + "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }")
                corners = gl.buffer(np.float32([-1, -1, 3, -1, -1, 3]))
                triangle = gl.vertex_array(program, corners, "p")
                target.viewport = (0, 0, 2, 4)
                for context in "own", "current", "current":
                    target.clear(1, 0, 0)
                    assert answers(context=context) == (0, 1)
                    scene.picture(FLAT)
                    triangle.render()
                    assert target.read()[:12] == bytes([0, 255, 0] * 2 + [255, 0, 0] * 2)
                del scene
                assert gl.error == "GL_NO_ERROR"
                """, argument=system, env=WITH_DISPLAY)

    def test_the_current_context_is_really_the_one_that_draws(self):
        self.run_program(MODERNGL, """
            gl = create()
            def next_name():
                return gl.program(vertex_shader=GLSL + "void main() { gl_Position = vec4(0); }").glo
            before = next_name()
            answers(context="own")
            step = next_name() - before
            answers(context="current")
            assert next_name() > before + 2 * step
            """, argument="egl")

    def test_a_pyopengl_program_keeps_its_state(self):
        self.run_program("""
            from OpenGL import GL, osmesa
            context = osmesa.OSMesaCreateContextExt(osmesa.OSMESA_RGBA, 24, 0, 0, None)
            pixels = np.zeros((8, 8, 4), np.uint8)
            assert osmesa.OSMesaMakeCurrent(context, pixels, GL.GL_UNSIGNED_BYTE, 8, 8)
            GL.glEnable(GL.GL_SCISSOR_TEST)
            GL.glScissor(0, 0, 3, 8)
            assert answers(context="current") == answers() == (0, 1)
            GL.glClearColor(1, 1, 1, 1)
            GL.glClear(GL.GL_COLOR_BUFFER_BIT)
            GL.glFinish()
            assert pixels[0, :, 0].tolist() == [255] * 3 + [0] * 5
            """, env=self.with_osmesa())

    def with_osmesa(self):
        if not ctypes.util.find_library("OSMesa"):
            self.skipTest("OSMesa is not installed")
        return {**os.environ, "PYOPENGL_PLATFORM": "osmesa"}

    def test_contexts_may_come_and_go(self):
        self.run_program(MODERNGL, """
            def refused():
                try:
                    answers(context="current")
                except RuntimeError as error:
                    return "no OpenGL context is current" in str(error)
            assert refused()
            for _ in range(6):
                gl = create()
                buffers = [gl.buffer(b"mine") for _ in range(8)]
                assert answers(context="current") == (0, 1)
                assert all(buffer.read() == b"mine" for buffer in buffers)
                gl.__exit__(None, None, None)
                gl.release()
                assert refused()
            first, second = create(), create()
            for gl in first, second, first:
                with gl:
                    assert answers(context="current") == (0, 1)
            """, argument="egl")

    def test_without_gl_all_works_but_maps_and_pictures(self):
        message = self.run_program("""
            assert scene.pick(FLAT, 80, 80, snap="all", radius=50).snap
            assert scene.pick_many(FLAT, [(20, 20)]).primitive[0] == 1
            assert len(scene.visible_vertices(FLAT)) == 4
            assert scene.select(FLAT, at=(20, 20), mode="face").extend("surface").measure().area
            for call in scene.render, scene.picture:
                try:
                    call(FLAT)
                except RuntimeError as error:
                    print(error)
            """, env=self.without_gl())
        self.assertEqual(message.count("apt install libegl1"), 2)

    def test_osmesa_serves_where_there_is_no_egl(self):
        self.with_osmesa()
        self.run_program("assert answers() == answers() == (0, 1)", env=self.without_gl("egl"))

    def test_a_forked_child_draws_unless_its_parent_has(self):
        printed = self.run_program("""
            import os
            def in_child():
                global scene
                if os.fork() == 0:
                    assert scene.pick(FLAT, 20, 20).primitive == 1
                    try:
                        print(list(map(int, answers())), flush=True)
                    except RuntimeError as error:
                        print(error, flush=True)
                    del scene
                    os._exit(0)
                assert os.wait()[1] == 0
            in_child()
            answers()
            in_child()
            """)
        self.assertRegex(printed, r"^\[0, 1\]\n.*after a fork.*spawn")

    def test_a_scene_that_was_in_use_at_a_fork_is_refused_in_the_child(self):
        """Threads are never switched out, so the other is in its call when this one wakes."""
        printed = self.run_program("""
            import os, sys, threading
            sys.setswitchinterval(1000)
            handle = scene._handle
            def ask():
                while True:
                    handle.call("object_count")
            threading.Thread(target=ask, daemon=True).start()
            if os.fork() == 0:
                try:
                    scene.bounds
                except RuntimeError as error:
                    print(error, flush=True)
            os._exit(0)
            """)
        self.assertIn("when the process forked", printed)

    def test_a_program_may_terminate_the_display(self):
        self.run_program("""
            import ctypes
            answers()
            egl = ctypes.CDLL("libEGL.so.1")
            egl.eglGetPlatformDisplay.restype = ctypes.c_void_p
            SURFACELESS = 0x31DD
            display = egl.eglGetPlatformDisplay(SURFACELESS, None, None)
            assert egl.eglTerminate(ctypes.c_void_p(display))
            assert answers() == (0, 1)
            """)

    def test_the_process_ends_cleanly_while_threads_draw(self):
        for _ in range(3):
            self.run_program("""
                import threading
                started = threading.Semaphore(0)
                def draw():
                    while True:
                        scene_of(*torus()).render(FLAT, ["depth", "picture"])
                        started.release()
                for _ in range(3):
                    threading.Thread(target=draw, daemon=True).start()
                started.acquire()
                """)


if __name__ == "__main__":
    unittest.main()
