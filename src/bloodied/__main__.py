from bloodied.cli import main

main(prog_name="bloodied")
