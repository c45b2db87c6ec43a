/* A new, empty working folder under TMPDIR. */
#ifndef TEST_FORMATS_SCRATCH_H
#define TEST_FORMATS_SCRATCH_H

/* As cmocka's set-up and tear-down functions: 0 is success. Leaving removes the folder. */
int scratch_enter(void **state);
int scratch_leave(void **state);

#endif
