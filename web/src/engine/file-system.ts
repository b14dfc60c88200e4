/** As much of Emscripten's file system as we use. Pyodide's own type for it names types that it does not ship. */
export interface FileSystem {
  mkdirTree(path: string): void;
  writeFile(path: string, bytes: Uint8Array): void;
  utime(path: string, accessed: number, modified: number): void;
  readFile(path: string): Uint8Array;
  readdir(path: string): string[];
  stat(path: string): { mode: number };
  isDir(mode: number): boolean;
}

export type Files = Record<string, Uint8Array>;

/** The build and the page both write the engine's files with this. */
export function writeFiles(fileSystem: FileSystem, folder: string, files: Files): void {
  for (const [name, bytes] of Object.entries(files)) {
    const path = `${folder}/${name}`;
    fileSystem.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    fileSystem.writeFile(path, bytes);
    // The start-up cache holds only while the parser's files have the times that they had when it was made.
    fileSystem.utime(path, 0, 0);
  }
}
