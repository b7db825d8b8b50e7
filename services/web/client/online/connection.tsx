// Says that a socket is down. It floats above the page, so that the board never shifts under a finger.
import { WifiOff } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Socket } from '../api/socket.ts';
import { t } from '../language/translate.ts';

export function ConnectionBanner({ socket }: { socket: Socket | undefined }): VNode | null {
  if (socket?.state.value !== 'lost') return null;
  return (
    <p class="banner" role="alert">
      <WifiOff size={18} /> {t('online.connection-lost')}
    </p>
  );
}
