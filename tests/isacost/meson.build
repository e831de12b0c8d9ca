if is_variable('isacost_record') and host_machine.cpu_family() == 'x86_64'
  isacost_args = ['--recorder', isacost_record]
  test('isacost', isacost_run, args: isacost_args,
    env: test_env, suite: 'n100', timeout: 300)
  test('isacost-fails', test_python,
    args: [files('test_fails.py'), isacost_run.full_path(), isacost_args],
    env: test_env, suite: 'n100', timeout: 300)
endif
