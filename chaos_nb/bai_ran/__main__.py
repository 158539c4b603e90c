from chaos_nb.bai_ran.runs import main

if __name__ == "__main__":
    main()
