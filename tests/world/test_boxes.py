from tests.support import run


def test_a_box_takes_on_the_conditionals_of_one_that_ran_a_script_instead_of_replacing_it():
    toml = """
        boxes.2.after = 3
        boxes.3 = { instead-script = "instead", after-script = "after" }"""
    source = """
        plotscript, main (show text box(2))
        plotscript, instead (trace value(current text box))
        plotscript, after (trace value(current text box))"""
    played = run(source, toml, keys="10 press use\n20 press use\n30 press use", legacy=True)
    assert played.timed == [(11, "current text box = 2"), (21, "current text box = -1")]
