ghostlight_test(editor ghost_editor ${XCB})
add_dependencies(test_editor ghostlight-editor fault_layer)
