from soccer_model.cli import main

main()
