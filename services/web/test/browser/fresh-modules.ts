// Runs before each file, so that it gets its own `stage.ts`, with hooks and flags. Packages stay loaded.
import { vi } from 'vitest';

vi.resetModules();
