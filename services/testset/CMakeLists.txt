juiz_add_library(juiz_testset
  SOURCES archive.cc archive_index.cc decompressor.cc file_tree.cc folder.cc link_reach.cc naming.cc
          package_marks.cc test_list.cc testset.cc unread_links.cc work_tree.cc
  DEPS juiz_base absl::flat_hash_map absl::flat_hash_set LibArchive::LibArchive ZLIB::ZLIB)
