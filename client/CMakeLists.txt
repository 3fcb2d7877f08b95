juiz_add_library(juiz_client
  SOURCES answer_writer.cc connection.cc doctor.cc import.cc input_file.cc interruption.cc json.cc
          junit.cc package_sender.cc problems.cc report.cc solve.cc terminal.cc test.cc
          test_sender.cc
          remote_channel.cc source_files.cc submission_view.cc submissions.cc submit.cc
          gen.cc new.cc stress.cc stress_report.cc
          contest.cc html_report.cc verification.cc verify.cc
  DEPS juiz_api_grpc juiz_base juiz_submission_grpc juiz_testset
       nlohmann_json::nlohmann_json pugixml::pugixml absl::random_random)

juiz_add_program(juiz DIRECTORY "${JUIZ_BIN_DIR}" SOURCES main.cc DEPS juiz_client CLI11::CLI11 juiz_quick_start)
target_compile_definitions(juiz PRIVATE JUIZ_VERSION="${PROJECT_VERSION}")
