from frictionloop.hosts.patch import file_changes

PATCH = """*** Begin Patch
*** Add File: docs/new page.md
+# Title
+*** Delete File: only text
*** Update File: a.py
*** Move to: b.py
@@ def f():
 kept
-old
+new
*** End of File
*** Delete File: gone.txt
*** End Patch
"""


def test_every_file_of_a_patch_is_found_with_its_text():
    assert file_changes(PATCH) == [
        ("write", "docs/new page.md", "", "# Title\n*** Delete File: only text"),
        ("delete", "a.py", "", ""),
        ("edit", "b.py", "old", "new"),
        ("delete", "gone.txt", "", ""),
    ]


def test_paths_are_the_same_with_windows_line_ends_or_an_indented_header():
    paths = [change[1] for change in file_changes(PATCH)]
    assert [change[1] for change in file_changes(PATCH.replace("\n", "\r\n"))] == paths
    assert file_changes("*** Begin Patch\n  *** Delete File: .env\n*** End Patch")[0][1] == ".env"


def test_other_text_changes_nothing():
    assert file_changes("+a\n*** Move to: b\n") == []
