juiz_add_test(queue_test
  SOURCES access_test.cc operations_test.cc store_test.cc submission_test.cc webhook_test.cc
  DEPS juiz_postgres juiz_test_platform juiz_webhook nlohmann_json::nlohmann_json)

juiz_add_test(fault_test SOURCES fault_test.cc proxy.cc DEPS juiz_test_platform)
juiz_add_test(in_process_queue_test
  SOURCES in_process_test.cc router_test.cc
  DEPS juiz_judge0 juiz_test_platform)
juiz_add_test(fairness_test
  SOURCES feedback_test.cc scheduler_test.cc sharing_test.cc
  DEPS juiz_queue juiz_test_platform nlohmann_json::nlohmann_json)
