from chaos_nb.learning.bai_ran.runs import main

if __name__ == "__main__":
    main()
