// The main function of a unit test.
#ifndef WEIR_TEST_SUITE_H
#define WEIR_TEST_SUITE_H

#include <check.h>

static inline int run_tests(const char *name, const TTest *const *tests, size_t count) {
  Suite *suite = suite_create(name);
  TCase *group = tcase_create(name);
  for (size_t index = 0; index < count; index++) tcase_add_test(group, tests[index]);
  tcase_set_timeout(group, 60);
  suite_add_tcase(suite, group);
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_NORMAL);
  int failures = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failures != 0;
}

#define RUN_TESTS(...)                                                 \
  int main(void) {                                                     \
    const TTest *const tests[] = {__VA_ARGS__};                        \
    return run_tests(__FILE__, tests, sizeof tests / sizeof(TTest *)); \
  }

#endif
