//! The page of `-report`.

use super::{COUNT, Folder, assert_has};

const DEBUG_INFO: &str = r#"
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "<b>.c", directory: ".")
!2 = distinct !DISubprogram(name: "count", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DILocation(line: 2, column: 9, scope: !2)
"#;

#[test]
fn the_page_tells_the_story_and_names_stay_text() {
    let function = COUNT
        .replace("@count(i32 %n)", "@\"<script>&\"(i32 %n) !dbg !2")
        .replace("%i, %n", "%i, %\"</pre>\"")
        .replace("  %more", "  %\"</pre>\" = mul i32 %n, %n, !dbg !4\n  %more");
    let folder = Folder::with_input(function + DEBUG_INFO);
    folder.write("<b>.c", "int i = 0;\r\n  while (i < n * n) i++;\r\n");
    folder.rustopt("-p mem2reg,licm -report=out.html in.ll").succeeds();
    let page = folder.read("out.html");
    assert_has(&page, &["&lt;script&gt;&amp;", "<code>%head</code>", "<td class=done>", "&lt;b&gt;.c:2:9"]);
    assert_has(&page, &["<code>while (i &lt; n * n) i++;</code>", "<del>-  %slot = alloca i32"]);
    assert!(!page.contains("<script") && !page.contains("<b>") && !page.contains("http"));
    assert_eq!(page.matches("</pre>").count(), page.matches("<pre>").count());
}
