/* The module glpick._native. This is the only file that knows Python: it turns a call's arguments
 * into those of call.h, and lets go of the GIL while that runs. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "python/call.h"

#define CAPSULE_NAME "glpick.scene"

enum { MOST_ARRAYS = 24 };

static json_t *to_json(PyObject *value, const char *key);

/* `value` is bytes, such as a path, or a str. */
static json_t *string_to_json(PyObject *value, const char *key) {
    char *bytes = NULL;
    Py_ssize_t size = 0;
    if (PyBytes_Check(value))
        (void)PyBytes_AsStringAndSize(value, &bytes, &size);
    const char *text = bytes ? bytes : PyUnicode_AsUTF8AndSize(value, &size);
    if (text && strlen(text) != (size_t)size)
        PyErr_Format(PyExc_ValueError, "%s: embedded null character", key);
    return PyErr_Occurred() ? NULL : json_string_nocheck(text);
}

/* Items that are None are left out. */
static json_t *dict_to_json(PyObject *dict) {
    /* A copy, since converting a value may run code that changes the original. */
    PyObject *items = PyDict_Items(dict);
    json_t *object = items ? json_object() : NULL;
    for (Py_ssize_t i = 0; object && i < PyList_Size(items); i++) {
        PyObject *pair = PyList_GetItem(items, i), *value = PyTuple_GetItem(pair, 1);
        const char *key = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(pair, 0), NULL);
        if (!key || (value != Py_None && json_object_set_new(object, key, to_json(value, key)))) {
            json_decref(object);
            object = NULL;
        }
    }
    Py_XDECREF(items);
    return object;
}

static json_t *sequence_to_json(PyObject *sequence, const char *key) {
    PyObject *items = PySequence_Tuple(sequence);
    json_t *array = items ? json_array() : NULL;
    for (Py_ssize_t i = 0; array && i < PyTuple_Size(items); i++) {
        if (json_array_append_new(array, to_json(PyTuple_GetItem(items, i), key))) {
            json_decref(array);
            array = NULL;
        }
    }
    Py_XDECREF(items);
    return array;
}

static json_t *number_to_json(PyObject *value, const char *key) {
    const double number = PyFloat_AsDouble(value);
    if (PyErr_Occurred())
        return NULL;
    if (!isfinite(number))
        PyErr_Format(PyExc_ValueError, "%s: %R is not a finite number", key, value);
    return json_real(number);
}

/* Arrays and scalars of numpy and its kin give their plain form through tolist. */
static json_t *other_to_json(PyObject *value, const char *key) {
    if (!PyObject_HasAttrString(value, "tolist")) {
        PyErr_Format(PyExc_TypeError, "%s: cannot take a value of %R", key, Py_TYPE(value));
        return NULL;
    }
    PyObject *plain = PyObject_CallMethod(value, "tolist", NULL);
    json_t *result = plain ? to_json(plain, key) : NULL;
    Py_XDECREF(plain);
    return result;
}

/* NULL on failure, with an exception set unless memory ran out. `key` is for its message. */
static json_t *to_json(PyObject *value, const char *key) {
    if (PyBool_Check(value))
        return json_boolean(value == Py_True);
    if (PyFloat_Check(value) || PyLong_Check(value))
        return number_to_json(value, key);
    if (PyUnicode_Check(value) || PyBytes_Check(value))
        return string_to_json(value, key);
    if (Py_EnterRecursiveCall(" in an argument"))
        return NULL;
    json_t *result = PyDict_Check(value)                           ? dict_to_json(value)
                     : PyList_Check(value) || PyTuple_Check(value) ? sequence_to_json(value, key)
                                                                   : other_to_json(value, key);
    Py_LeaveRecursiveCall();
    return result;
}

typedef struct held_arrays {
    Py_buffer views[MOST_ARRAYS];
    call_array arrays[MOST_ARRAYS];
    size_t count;
} held_arrays;

/* `pairs` is a tuple of names and arrays, which keeps the names alive. */
static bool hold_arrays(PyObject *pairs, held_arrays *held) {
    for (held->count = 0; (Py_ssize_t)held->count < PyTuple_Size(pairs); held->count++) {
        if (held->count == MOST_ARRAYS) {
            PyErr_SetString(PyExc_ValueError, "too many arrays");
            return false;
        }
        Py_buffer *view = &held->views[held->count];
        const char *name;
        if (!PyArg_ParseTuple(PyTuple_GetItem(pairs, (Py_ssize_t)held->count), "sw*", &name, view))
            return false;
        held->arrays[held->count] = (call_array){name, view->buf, (size_t)view->len};
    }
    return true;
}

/* How many forks lie behind this process. Like a scene's `forks` and `calls`, it needs the GIL. */
static unsigned forks;

/* A call that another thread had begun before a fork never ends in the child. */
static bool was_in_use_at_a_fork(scene_state *scene) {
    if (!scene->calls)
        scene->forks = forks;
    return scene->forks != forks;
}

static PyObject *run(call *self, const char *name) {
    if (was_in_use_at_a_fork(self->scene)) {
        PyErr_SetString(PyExc_RuntimeError,
                        "another thread was using this scene when the process forked");
        return NULL;
    }
    self->scene->calls++;
    PyThreadState *thread = PyEval_SaveThread();
    const bool done = call_run(self, name);
    PyEval_RestoreThread(thread);
    self->scene->calls--;
    const char *answer = done ? gp_text_string(&self->answer) : self->error->message;
    const size_t size = done ? self->answer.length : strlen(answer);
    PyObject *result = Py_BuildValue("iNy", done ? GLPICK_OK : self->error->status,
                                     PyByteArray_FromStringAndSize(answer, (Py_ssize_t)size),
                                     gp_text_string(&self->warnings));
    gp_text_free(&self->answer);
    gp_text_free(&self->warnings);
    return result;
}

static PyObject *native_call(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule, *keys, *pairs;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "OsO!O!", &capsule, &name, &PyDict_Type, &keys, &PyTuple_Type,
                          &pairs))
        return NULL;
    glpick_error error;
    held_arrays held;
    held.count = 0;
    call self = {.scene = PyCapsule_GetPointer(capsule, CAPSULE_NAME), .error = &error};
    self.keys = self.scene ? dict_to_json(keys) : NULL;
    PyObject *result = NULL;
    if (self.keys && hold_arrays(pairs, &held)) {
        self.arrays = held.arrays;
        self.array_count = held.count;
        result = run(&self, name);
    }
    while (held.count)
        PyBuffer_Release(&held.views[--held.count]);
    json_decref(self.keys);
    return result || PyErr_Occurred() ? result : PyErr_NoMemory();
}

/* No call can be running, since each holds a reference. */
static void destroy_scene(PyObject *capsule) {
    scene_state *scene = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    if (was_in_use_at_a_fork(scene))
        return;
    PyThreadState *thread = PyEval_SaveThread();
    scene_state_destroy(scene);
    PyEval_RestoreThread(thread);
}

static PyObject *native_create(PyObject *module, PyObject *arguments) {
    (void)module;
    unsigned threads;
    if (!PyArg_ParseTuple(arguments, "I", &threads))
        return NULL;
    scene_state *scene = scene_state_create(threads, NULL);
    if (!scene)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(scene, CAPSULE_NAME, destroy_scene);
    if (!capsule)
        scene_state_destroy(scene);
    return capsule;
}

static PyObject *native_forked(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    forks++;
    own_context_forked();
    Py_RETURN_NONE;
}

/* python/glpick/_native.pyi describes them. */
static PyMethodDef functions[] = {{"create", native_create, METH_VARARGS, NULL},
                                  {"call", native_call, METH_VARARGS, NULL},
                                  {"forked", native_forked, METH_NOARGS, NULL},
                                  {NULL, NULL, 0, NULL}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "glpick._native", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    if (!module || PyModule_AddStringConstant(module, "version", glpick_version()) < 0 ||
        PyModule_AddIntConstant(module, "MAX_MAP_PIXELS", GLPICK_MAX_MAP_PIXELS) < 0) {
        Py_XDECREF(module);
        return NULL;
    }
    /* Jansson seeds itself on first use, which is not safe among threads in every build of it. */
    json_object_seed(0);
    /* A daemon thread may still be drawing when the process exits. */
    static bool stops_at_exit;
    if (!stops_at_exit)
        stops_at_exit = Py_AtExit(own_context_stop) == 0;
    return module;
}
