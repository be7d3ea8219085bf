from bloodied import conformance, run_script


def test_it_conforms():
    conformance.check("grit", seeds=range(3))


def test_the_third_strike_kills():
    script = """
        system grit
        add Wren hp=12 grit=2
        damage Wren 20
        pass 2m rolls=8,8
        expect Wren hp=0 strikes=2 status=dying
        damage Wren 1
        expect Wren dead=yes
    """
    run_script(script, strict=True)
