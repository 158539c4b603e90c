from chaos_nb.demo import main

if __name__ == "__main__":
    main()
