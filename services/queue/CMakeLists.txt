juiz_add_library(juiz_queue
  SOURCES abilities.cc admission.cc attempt.cc claim_plan.cc disclosure.cc events.cc queries.cc
          intake.cc node.cc commands.cc own_test.cc queue.cc stored_outputs.cc upkeep.cc watchers.cc
  DEPS juiz_library juiz_submissions)
